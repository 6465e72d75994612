FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --quiet -Dquick -Dmaven.test.skip --projects cli --also-make package \
 && mkdir /opt/semel \
 && tar -xzf cli/target/semel-*.tar.gz -C /opt/semel --strip-components=1

FROM eclipse-temurin:25-jre
# curl is for health checks. A new volume takes its owner from the folder that it covers.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/semel semel \
 && install -d -o semel -g semel /var/lib/semel /secrets/superuser /secrets/database /secrets/webhooks /secrets/api
COPY --from=build /opt/semel /opt/semel
ENV PATH=/opt/semel/bin:$PATH SEMEL_DATA=/var/lib/semel
# The first command makes the class archive, which the user below may not write.
RUN semel --version
USER 10001:10001
WORKDIR /var/lib/semel
EXPOSE 8080 8081
ENTRYPOINT ["semel"]
CMD ["--help"]
