<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hv</groupId>
    <artifactId>hv-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hv-sim</artifactId>
  <description>Runs loops, servers and clients on simulated time and a simulated network.</description>

  <properties>
    <moduleName>io.hv.sim</moduleName>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hv</groupId>
      <artifactId>hv-loop</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
