ARG BUILD_IMAGE=docker.io/library/rust:1-slim-bookworm
ARG RUN_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN cargo build --profile dist --locked --bins \
 && mkdir /out \
 && cp target/dist/arena target/dist/*-agent /out/

# Runs the folder that is mounted at /agent. It has the tools of every starter kit, and builds in a copy.
FROM build AS agent
RUN apt-get update \
 && apt-get install --yes --no-install-recommends default-jdk-headless nodejs python3-venv \
 && rm -rf /var/lib/apt/lists/* \
 && python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir ./agents/python ./agents/gym \
 && useradd --uid 10001 --user-group --create-home agent
ENV PATH=/out:/opt/venv/bin:$PATH
USER 10001:10001
WORKDIR /home/agent
ENTRYPOINT ["sh", "-c", \
  "rm -rf my_agent && cp -r /agent my_agent && rm -rf my_agent/target && exec arena connect my_agent \"$@\"", "sh"]

FROM ${RUN_IMAGE}
# For games in Python files. Only agents need the library's one dependency, so it is copied and not installed.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends python3 \
 && rm -rf /var/lib/apt/lists/*
COPY agents/python/board_arena /usr/lib/python3/dist-packages/board_arena
RUN python3 -m compileall -q /usr/lib/python3/dist-packages/board_arena \
 && useradd --uid 10001 --user-group --home-dir /data --create-home --skel /dev/null arena
COPY --from=build /out/ /usr/local/bin/
USER 10001:10001
WORKDIR /data
ENV ARENA_DB=/data/arena.db
VOLUME /data
EXPOSE 8765 8080
# The image has no curl, and bash can speak this much HTTP.
HEALTHCHECK --interval=5s --timeout=3s --start-period=5s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/8765 && printf 'GET /healthz HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
CMD ["arena", "serve", "--host", "0.0.0.0"]
