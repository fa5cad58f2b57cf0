# What the scripts that try an installation ask of it.

fail() { echo "$1" >&2; exit 1; }

# Takes a whole `match` command.
plays() {
  local result
  result=$("$@" --games 2 --json)
  grep -q '"forfeits":{"a":{},"b":{}}' <<<"$result" || fail "$* did not play: $result"
}

# Takes the path of `arena`.
serves() {
  "$1" serve --port 0 --viewer-port 0 >served &
  local server=$! page='' status=0
  while kill -0 $server && ! page=$(grep -om1 'http://localhost:[0-9]*' served); do sleep 0.1; done
  curl --silent --fail --noproxy '*' "$page" | grep '<title>' >/dev/null || status=$?
  kill $server
  # On Windows, `kill` gives it no chance to exit properly.
  wait $server || [[ $OSTYPE == msys || $OSTYPE == cygwin ]] || fail "$1 did not stop properly."
  return $status
}
