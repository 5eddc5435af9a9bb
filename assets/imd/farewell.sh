# shellcheck shell=sh
# Takes leave of an IMD engine once the program has let go of it, however that came about, or has
# been stopped for five seconds, as by Ctrl-Z.
#
# Descriptor 3 is a socket that the program holds open, 4 is the engine's, and 5 is a file with a
# line of three sizes, the bytes to send first, and the bytes to send last.
(
  trap '' PIPE
  stopped=0
  while [ "$stopped" -lt 5 ]; do
    timeout 1 cat <&3
    [ $? -eq 124 ] || break
    if grep -q '^State:.T' "/proc/$PPID/status"; then stopped=$((stopped + 1)); else stopped=0; fi
  done
  echo >&3 # From here on, the program must trust nothing that it reads.
  read -r first awaited last <&5 || exit 0
  head -c "$first" <&5 >&4
  if [ "$awaited" -gt 0 ]; then
    timeout 1 cat <&4 # the frames that were already on their way
    head -c "$awaited" <&4
  fi
  head -c "$last" <&5 >&4
  # An engine that is in the middle of a frame must be able to finish it.
  [ "$last" -eq 0 ] || exec timeout 1d cat <&4
) &
