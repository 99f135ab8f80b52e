<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>image</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${image}</directory>
      <outputDirectory/>
      <excludes>
        <!-- It describes the machine that did the build. -->
        <exclude>toolchain.txt</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>src/main/sh</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
</assembly>
