"""Django's admin as it ships, in a process of its own. `/enter` stands for a person who signs in."""

import subprocess
import sys
from contextlib import contextmanager

urlpatterns = []


@contextmanager
def running_admin(folder):
    with subprocess.Popen([sys.executable, "-P", __file__, folder], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://localhost:{int(process.stdout.readline())}"
        finally:
            process.terminate()


def serve(folder):
    import django
    from django.conf import settings

    apps = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    templates = {"APP_DIRS": True, "OPTIONS": {"context_processors": processors}}
    settings.configure(
        SECRET_KEY="for a test",
        ALLOWED_HOSTS=["localhost"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[f"django.contrib.{app}" for app in apps],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/db.sqlite3"}},
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", **templates}],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
    )
    django.setup()

    from django.contrib import admin, auth
    from django.contrib.auth.models import Group, User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application
    from django.http import JsonResponse
    from django.shortcuts import redirect
    from django.urls import path

    call_command("migrate", verbosity=0)
    person = User.objects.create_superuser("ada")
    Group.objects.bulk_create([Group(name="Editors"), Group(name="Readers")])

    def enter(request):
        auth.login(request, person)
        return redirect("/admin/auth/group/")

    def groups(_):
        return JsonResponse({each.name: [str(p.pk) for p in each.permissions.all()] for each in Group.objects.all()})

    urlpatterns.extend([path("admin/", admin.site.urls), path("enter", enter), path("groups", groups)])
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    print(server.server_port, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    serve(sys.argv[1])
