#!/bin/sh
# The watchdog. It leads an engine's process group, and sends the engine at most one SIGTERM.
# It reads these lines from standard input:
#   PID              the engine's process id; always the first line
#   stop             send SIGTERM now
#   SECONDS GRACE    replace the timer: send SIGTERM after SECONDS, and kill the group GRACE later
# The input ends when rostf exits or crashes. The watchdog then also sends SIGTERM.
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
# In a simulation, the engine does not end the real providers, because the simulator starts them.
if [ -d input/simulation ]; then
    waited=0
    while [ "$waited" -lt 300 ] && kill -0 "$engine"; do
        sleep 0.2
        waited=$((waited + 1))
    done
    kill -KILL 0
fi
