# shellcheck shell=sh
# Takes leave of an IMD engine once the program has let go of it, however that came about.
#
# Descriptor 3 is a pipe that the program holds open, 4 is the socket, and 5 is a file with a line
# of three sizes, the bytes to send first, and the bytes to send last.
(
  read -r _ <&3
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
