# Any image with `python3` 3.11 or later, its venv module and `useradd` can be the base.
ARG BASE=python:3.11.13-slim-bookworm

FROM ${BASE} AS build
ENV PATH=/opt/teem/bin:$PATH
RUN python3 -m venv /opt/teem
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt '/src[cluster,plots]'
# The same portable machine code that `make wheel` ships, in the same place.
RUN teem compile --into "$(python -P -c 'from world.jit.code_cache import SHIPPED; print(SHIPPED)')"

FROM ${BASE}
LABEL org.opencontainers.image.title=Teem
ENV PATH=/opt/teem/bin:$PATH \
    TEEM_CACHE_DIR=/var/cache/teem \
    TEEM_RUNTIME_DIR=/home/teem/run \
    TEEM_HOST=0.0.0.0 \
    TEEM_PORT=8765
RUN useradd --uid 10001 --create-home teem \
    && install -d -o teem /var/cache/teem /home/teem/teem-data /home/teem/run
COPY --from=build /opt/teem /opt/teem
USER 10001
WORKDIR /home/teem
EXPOSE 8765
# Not /healthz, which fails while the database is down: a restart then would lose unsaved state.
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s CMD ["python", "-c", \
    "import os, urllib.request as u; u.urlopen('http://127.0.0.1:%s/livez' % os.environ['TEEM_PORT'])"]
ENTRYPOINT ["teem"]
CMD ["serve"]
