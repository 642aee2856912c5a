#!/usr/bin/env bash
# Stands in for `ray` and its launcher. The head is the folder $HEAD; FAIL and HANG name the steps that do so.
printf '%s\0' "$@" > "$CALLS/.new" && mv "$CALLS/.new" "$CALLS/$(ls "$CALLS" | wc -l)"
echo "ray $1" || exit 1 # Like Ray, it fails when it has nowhere to print.
[[ " ${FAIL-} " != *" $1 "* ]] || exit 1
while [[ " ${HANG-} " == *" $1 "* && ! -e $HEAD/go ]]; do sleep 0.05; done
case $1 in
    up) mkdir "$HEAD/battleship" && touch "$HEAD/running" ;;
    exec) HOME=$HEAD PATH=$HEAD/bin:$PATH bash -c "$3" || exit 1 ;;
    rsync-down) cp -R "$HEAD/$3." "$4" ;;
    down) rm -f "$HEAD/running" ;;
esac
