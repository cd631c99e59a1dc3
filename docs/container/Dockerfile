ARG BASE=docker.io/library/debian:bookworm-slim
FROM $BASE

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 python3-venv \
       libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home companion \
    && install -d -o companion -m 700 /data

COPY pyproject.toml README.md /source/
COPY companion /source/companion
COPY templates /source/templates
COPY static /source/static
RUN python3 -m venv /app && /app/bin/pip install --no-cache-dir "/source[photo,postgres]" && rm -r /source
COPY docs/container/start /app/start

ENV PATH=/app/bin:/usr/bin:/bin COMPANION_DATA=/data PYTHONUNBUFFERED=1
USER companion
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:${PORT:-8000}/health')"
CMD ["sh", "/app/start"]
