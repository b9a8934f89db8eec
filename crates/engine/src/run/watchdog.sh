#!/bin/sh
# Leads an engine's process group and sends it at most one SIGTERM. Reads, line by line:
#   PID              the engine, once
#   stop             stop it now
#   SECONDS GRACE    stop it unless told again within SECONDS, and kill the group GRACE later
# The end of the input, which comes when the owner dies, stops it too.
read -r engine || exit
stopped='' timer=''
stop() {
    [ -z "$stopped" ] || return 0
    stopped=1
    kill -TERM "$engine"
}
trap 'stop; exit' USR1
while read -r seconds grace; do
    if [ "$seconds" = stop ]; then
        stop
    else
        [ -z "$timer" ] || kill "$timer"
        (sleep "$seconds"; kill -USR1 $$; sleep "$grace"; kill -KILL 0) &
        timer=$!
    fi
done
stop
