<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <appender name="recorder" class="dev.semel.testing.TestLog$Recorder"/>
  <logger name="dev.semel" level="INFO">
    <appender-ref ref="recorder"/>
  </logger>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
