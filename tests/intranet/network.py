"""An intranet on loopback: authorities and their certificates, sites with a password or TLS, and a proxy."""

import base64
import select
import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.site import PRELUDE, Site, js

PING = js("tool('ping', () => fetch('/').then(reply => 'pong ' + reply.status))")
NAMES = "--host-resolver-rules=MAP nowhere.test ~NOTFOUND,MAP *.test 127.0.0.1"
DIRECT = {"TABBRIDGE_BROWSER_ARGS": f"{NAMES},--no-proxy-server"}


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


class Authority:
    def __init__(self, folder, name):
        self.folder, self.name, self.key = folder, name, ec.generate_private_key(ec.SECP256R1())
        self.certificate = self._sign(name, self.key, x509.BasicConstraints(ca=True, path_length=None), 30)
        self.file = folder / f"{name}.pem"
        self.file.write_bytes(self.certificate.public_bytes(Encoding.PEM))

    def site(self, host, days_left=10):
        key = ec.generate_private_key(ec.SECP256R1())
        certificate = self._sign(host, key, x509.SubjectAlternativeName([x509.DNSName(host)]), days_left)
        file = self.folder / f"{host}.pem"
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        file.write_bytes(private + certificate.public_bytes(Encoding.PEM))
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(file)
        site = Site(tls=tls)
        site.page(PING, "/")
        return site

    def _sign(self, subject, key, extension, days_left):
        names = [x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, each)]) for each in (self.name, subject)]
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            *names, key.public_key(), x509.random_serial_number(), now - timedelta(20), now + timedelta(days_left)
        )
        return builder.add_extension(extension, critical=True).sign(self.key, hashes.SHA256())


def guarded(*logins):
    """A site that lets these logins in. `seen` holds each Authorization header that it was sent."""
    site = Site()
    site.seen = set()

    def gate(request):
        site.seen |= {given := request.headers["Authorization"]} - {None}
        if given in map(basic, logins):
            return request.reply(PRELUDE + PING)
        return request.reply("Who are you?", 401, {"WWW-Authenticate": 'Basic realm="staging"'})

    site.page(gate, "/")
    return site


class Proxy(ThreadingTCPServer):
    """Wants a password, and passes on to loopback only what is for a `.test` name."""

    daemon_threads = True

    def __init__(self, login):
        super().__init__(("127.0.0.1", 0), _Forward)
        self.login, self.hosts, self.url = login, set(), f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, *_):
        pass

    def close(self):
        self.shutdown()
        self.server_close()


class _Forward(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        method, target, _ = self.rfile.readline().decode().split()
        headers = []
        while line := self.rfile.readline().decode().strip():
            headers.append(line)
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if not url.hostname.endswith(".test"):
            return self._refuse("403 Forbidden")
        if f"Proxy-Authorization: {basic(self.server.login)}" not in headers:
            return self._refuse('407 Who\r\nProxy-Authenticate: Basic realm="proxy"')
        self.server.hosts.add(url.hostname)
        with socket.create_connection(("127.0.0.1", url.port)) as site:
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                kept = [line for line in headers if not line.startswith("Proxy-")]
                site.sendall("\r\n".join([f"{method} {url.path} HTTP/1.0", *kept, "", ""]).encode())
            other = {site: self.connection, self.connection: site}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        return None

    def _refuse(self, status):
        self.wfile.write(f"HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: 2\r\n\r\nNo".encode())
