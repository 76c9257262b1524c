#!/usr/bin/env bash
# standardise.sh INPUT OUTPUT: src/standardise.ts as shell commands. `warpdock` must be on the PATH.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

warpdock run variance --axis 0 -o - -- "$1" | warpdock run sqrt - -o "$work/deviation.npy"
warpdock run equal "$work/deviation.npy" 0 -o - | warpdock run where - 1 "$work/deviation.npy" -o "$work/scale.npy"
warpdock run mean --axis 0 -o - -- "$1" | warpdock run subtract -o - -- "$1" - | warpdock run divide - "$work/scale.npy" -o "$2"
