# Deals students to three teams by rank, there and back again: 1 2 3 3 2 1 1 2 3.
- from:
    uri: file:{{in:examples/data}}?fileName=scores.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            sortInput: score desc
            by: least((row_number() - 1) % 6 + 1, 6 - (row_number() - 1) % 6) as team
            select: string_agg(student, ' ') as students, sum(score) as points
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=snake-draft.csv
      - log: "${body}"
