# docker compose up                    the arena, at http://localhost:8080 and ws://localhost:8765
# docker compose --profile demo up     the same, with two sample agents playing
#
# To run your own agent, from a folder with an arena.toml, and play it at http://localhost:8080/room/mine:
#   ARENA_AGENT_DIR=~/my_agent docker compose --profile agent up
#
# To play a game from your own Python file:
#   ARENA_RULES_DIR=~/my-games ARENA_GAME=/rules/ataxx.py docker compose up
#
# To let other machines connect, set the address to publish the ports on, and the address that they should use:
#   ARENA_BIND=0.0.0.0 ARENA_PUBLIC_URL=http://192.0.2.7:8080 docker compose up
name: board-arena

x-logging: &logging
  driver: json-file
  options:
    max-size: 10m
    max-file: "3"

x-agent: &agent
  build: .
  profiles: [demo]
  environment:
    SERVER_URI: ws://arena:8765
  depends_on:
    arena:
      condition: service_healthy
  healthcheck:
    disable: true
  restart: unless-stopped
  logging: *logging

services:
  arena:
    build: .
    command: arena serve --host 0.0.0.0 --game ${ARENA_GAME:-othello}
    environment:
      ARENA_PUBLIC_URL: ${ARENA_PUBLIC_URL:-http://localhost:8080}
    ports:
      - ${ARENA_BIND:-127.0.0.1}:8765:8765
      - ${ARENA_BIND:-127.0.0.1}:8080:8080
    volumes:
      - games:/data
      - ${ARENA_RULES_DIR:-./examples/games}:/rules:ro
    restart: unless-stopped
    logging: *logging

  minimax:
    <<: *agent
    command: minimax-agent --room demo

  mcts:
    <<: *agent
    command: mcts-agent --room demo

  agent:
    <<: *agent
    build:
      context: .
      target: agent
    profiles: [agent]
    command: ${ARENA_AGENT_FLAGS:---room mine}
    volumes:
      # Unlike the short form, this does not create a folder that is missing.
      - type: bind
        source: ${ARENA_AGENT_DIR:-./my_agent}
        target: /agent
        read_only: true
        bind:
          create_host_path: false
    restart: "no"

volumes:
  games:
