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

  <artifactId>hv-stress</artifactId>
  <description>jcstress tests of the lock-free code. Not published.</description>

  <properties>
    <jcstress.version>0.16</jcstress.version>
    <stress.millis>5000</stress.millis>
    <stress.driver>epoll</stress.driver>
    <!-- One short run of each test, so that the time is bounded. -->
    <jcstress>
      --enable-native-access=ALL-UNNAMED -classpath %classpath org.openjdk.jcstress.Main -v
      -time ${stress.millis} -iters 1 -f 1 -strideCount 4 -sc false -af NONE
      -jvmArgs "--enable-native-access=ALL-UNNAMED -Dhv.driver=${stress.driver}"
    </jcstress>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.* -XepOpt:NullAway:OnlyNullMarked=true</errorprone>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hv</groupId>
      <artifactId>hv-loop</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <executable>java</executable>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <timeout>600000</timeout>
        </configuration>
        <executions>
          <execution>
            <!-- Two actors. -->
            <id>queue</id>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>${jcstress} -c 2 -t OnQueue -r queue</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <!-- One test at a time: the loop's thread is no actor, but needs a core. -->
            <id>loop</id>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>${jcstress} -c 1 -t OnLoop -r loop</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
