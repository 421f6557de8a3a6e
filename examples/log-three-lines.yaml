# Reads a log in which every event is three lines: the time, the user and the action.
# The first step makes a list of each three lines, whose items the second reads as c1, c2 and c3.
- from:
    uri: file:{{in:examples/data}}?fileName=three-lines.log&noop=true
    steps:
      - to: aggkit:list?size=3
      - to: aggkit:runs?size=1&select=first(c1) as time, first(c2) as user, first(c3) as action&outputFormat=jsonl
      - to: file:{{out:target/examples}}?fileName=log-three-lines.jsonl
      - log: "${body}"
