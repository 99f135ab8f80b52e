<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it manages nothing but hv. -->
  <groupId>io.hv</groupId>
  <artifactId>hv-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of hv's modules, to import.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.hv</groupId>
        <artifactId>hv-time</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hv</groupId>
        <artifactId>hv-timer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hv</groupId>
        <artifactId>hv-loop</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hv</groupId>
        <artifactId>hv-sim</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hv</groupId>
        <artifactId>hv-net</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hv</groupId>
        <artifactId>hv-http</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
