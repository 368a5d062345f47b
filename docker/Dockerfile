# From the top of the repository: docker build -f docker/Dockerfile -t tabbridge .

FROM debian:bookworm-slim AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY pyproject.toml constraints.txt README.md /src/
COPY bridge /src/bridge
COPY tabbridge /src/tabbridge
# The running container cannot write bytecode, and without it every start takes several seconds more.
RUN python3 -m venv /opt/uv \
    && sed -n '/^uv==/,/[^\\]$/p' constraints.txt > uv.txt \
    && /opt/uv/bin/pip install --no-cache-dir --requirement uv.txt \
    && python3 -m venv --without-pip /opt/tabbridge \
    && /opt/uv/bin/uv pip install --python /opt/tabbridge --no-cache --compile-bytecode \
        --constraints constraints.txt --build-constraints constraints.txt '.[notify,traces]'

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium fonts-dejavu-core python3 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp --shell /usr/sbin/nologin tabbridge \
    && install -d -o tabbridge -g tabbridge -m 0700 /data
COPY --from=build /opt/tabbridge /opt/tabbridge

ENV PATH=/opt/tabbridge/bin:$PATH \
    TABBRIDGE_HOME=/data \
    TABBRIDGE_TRANSPORT=http \
    TABBRIDGE_HOST=0.0.0.0 \
    TABBRIDGE_PORT=8931
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8931

# http.client, unlike urllib, ignores any proxy that the environment names for the browser.
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["python3", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['TABBRIDGE_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]

# tini reaps the processes that a crashed Chromium leaves, and passes SIGTERM to the bridge alone, which drains first.
ENTRYPOINT ["tini", "--", "tabbridge"]
CMD ["serve"]
