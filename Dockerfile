FROM python:3.11.13-slim-bookworm AS build
RUN python -m venv /opt/teem
COPY . /src
RUN /opt/teem/bin/pip install --no-cache-dir -c /src/constraints.txt /src

FROM python:3.11.13-slim-bookworm
LABEL org.opencontainers.image.title=Teem
# numba keys its cache by the CPU's model. A generic target lets the image run anywhere unchanged.
ENV PATH=/opt/teem/bin:$PATH \
    NUMBA_CPU_NAME=generic \
    TEEM_CACHE_DIR=/var/cache/teem \
    TEEM_RUNTIME_DIR=/home/teem/run \
    TEEM_HOST=0.0.0.0 \
    TEEM_PORT=8765
RUN useradd --uid 10001 --create-home teem \
    && install -d -o teem /var/cache/teem /home/teem/teem-data /home/teem/run
COPY --from=build /opt/teem /opt/teem
USER 10001
WORKDIR /home/teem
RUN teem compile
EXPOSE 8765
# Not /healthz, which fails while the database is down: a restart then would lose unsaved state.
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s CMD ["python", "-c", \
    "import os, urllib.request as u; u.urlopen('http://127.0.0.1:%s/livez' % os.environ['TEEM_PORT'])"]
ENTRYPOINT ["teem"]
CMD ["serve"]
