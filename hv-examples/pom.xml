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

  <artifactId>hv-examples</artifactId>
  <description>The hv command and its example programs.</description>

  <properties>
    <log4j.version>2.26.1</log4j.version>
    <image>${project.build.directory}/hv</image>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hv</groupId>
      <artifactId>hv-http</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-core</artifactId>
      <version>${log4j.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j2-impl</artifactId>
      <version>${log4j.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.hv</groupId>
      <artifactId>hv-sim</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <!-- jlink refuses to write over an image. -->
            <id>delete-image</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${image}</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>link-image</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>jlink</executable>
              <arguments>
                <argument>-J-XX:TieredStopAtLevel=1</argument>
                <argument>-J-XX:+UseSerialGC</argument>
                <argument>--module-path</argument>
                <modulepath/>
                <argument>--add-modules=io.hv.examples,org.apache.logging.log4j.core,org.apache.logging.log4j.slf4j2.impl</argument>
                <argument>--generate-cds-archive</argument>
                <argument>--no-header-files</argument>
                <argument>--no-man-pages</argument>
                <argument>--output=${image}</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <!-- ./hv reads java.home here. Written last, the file also marks the image as whole. -->
            <id>record-toolchain</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <commandlineArgs>-XshowSettings:properties -version</commandlineArgs>
              <outputFile>${image}/toolchain.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The *IT classes run the image, so they come after packaging. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <systemPropertyVariables>
            <junit.jupiter.execution.timeout.default>120s</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
