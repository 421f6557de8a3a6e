<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.aggkit</groupId>
    <artifactId>aggkit-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>aggkit-testing</artifactId>
  <name>Aggkit :: Testing</name>
  <description>A private PostgreSQL server, a Kafka broker and child processes, for tests and benchmarks</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <!-- Provided, so that only the users of KafkaBroker carry Kafka. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
