# Averages each sensor's readings by the minute in which they were taken. A replay of the topic gives the same windows.
- from:
    uri: kafka:{{topic:readings}}?brokers={{brokers:localhost:9092}}&groupId=averages&autoOffsetReset=earliest
    steps:
      - to:
          uri: aggkit:group:averages
          parameters:
            format: json
            by: sensor
            select: avg(celsius) as mean, count(*) as readings
            eventTime: taken
            window: 1m
            grace: 30s
            outputFormat: json

- from:
    uri: aggkit:group:averages
    steps:
      - to: file:{{out:target/examples}}?fileName=sensor-averages.jsonl&fileExist=Append
      - log: "${body}"

# A reading that comes more than the grace after its minute is kept here.
- from:
    uri: aggkit:rejected:averages
    steps:
      - log: "${header.CamelAggkitReason}: ${body}"
