#!/bin/sh
# Stands in for eSpeak NG and Piper. It logs each line beside itself, says it as `said.wav`, and fails at the word "boom".
here=$(dirname "$0")
case $1 in
--help) exit ;;
--voices) printf '%s\n' ' 2 en-gb --/M English gmw/en (en 2)' ' 5 fr-fr --/M French roa/fr (fr 5)'; exit ;;
esac
number=9
while IFS= read -r line; do
    case $line in *boom*) echo "no such sound" >&2; exit 1 ;; esac
    printf '%s|%s\n' "$*" "$line" >>"$here/speech.log"
    cat "$here/said.wav" >$number.wav
    number=$((number + 1))
done
