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

  <artifactId>hv-timer</artifactId>
  <description>A sorted queue of exact timers that starts no thread.</description>

  <properties>
    <moduleName>io.hv.timer</moduleName>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hv</groupId>
      <artifactId>hv-time</artifactId>
    </dependency>
  </dependencies>
</project>
