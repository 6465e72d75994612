<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.semel" level="DEBUG"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
