#!/bin/sh
# Writes fresh secrets for compose.yaml to .env beside this file, unless it is already there.
set -eu
file="$(dirname "$0")/.env"
if [ -e "$file" ]; then
    echo "Keeping $file."
    exit 0
fi
umask 077
for name in RAY_AUTH_TOKEN S3_ACCESS_KEY S3_SECRET_KEY; do
    echo "$name=$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')"
done > "$file"
echo "Wrote $file."
