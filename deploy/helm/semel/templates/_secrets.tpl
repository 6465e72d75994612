{{/*
Walks the configuration below .path. It fails on a secret that is written out, without printing it,
and prints NAME/KEY for each /secrets/NAME/KEY that .role uses.
*/}}
{{- define "semel.secretKeys" -}}
{{- if kindIs "map" .value -}}
  {{- range $key, $value := .value -}}
    {{- include "semel.secretKeys" (dict "role" $.role "path" (printf "%s %s" $.path $key) "value" $value) -}}
  {{- end -}}
{{- else if kindIs "slice" .value -}}
  {{- range .value -}}
    {{- include "semel.secretKeys" (dict "role" $.role "path" $.path "value" .) -}}
  {{- end -}}
{{- else if not (kindIs "invalid" .value) -}}
  {{- $text := toString .value -}}
  {{- $setting := replace " " "." .path -}}
  {{- $isSecret := regexMatch `(?i)^config operators \S+$|[ .](password|secrets?|client-secret|token|key|api-keys)$| secrets value$` .path -}}
  {{- $isReference := regexMatch `^\$\{[^}]+\}$` $text -}}
  {{- $isKeyFile := regexMatch `^config listen \S+-tls key$` .path -}}
  {{- $holdsSecret := regexMatch `(?i)(password|secret|token)\s*=\s*["']?[^"'$\s]|://[^/\s:@]+:[^/\s$@][^/\s@]*@` $text -}}
  {{- if or (and $isSecret (not $isReference) (not $isKeyFile)) $holdsSecret -}}
    {{- fail (printf "%s holds a secret, which would be stored in a ConfigMap. Put it in a Secret, and write ${file:/secrets/NAME/KEY}." $setting) -}}
  {{- end -}}
  {{- if regexMatch `\$\{file:/secrets/([^/}]*\}|[^/}]*/[^/}]*/)` $text -}}
    {{- fail (printf "%s must name a Secret and one of its keys: ${file:/secrets/NAME/KEY}." $setting) -}}
  {{- end -}}
  {{- /* The same division as in RoleSecrets.java. Any other setting goes to every role. */ -}}
  {{- $users := dict
      `^config (sources \S+ (secrets|basic-auth)|listen webhooks-tls)( |$)` (list "ingest")
      `^config (sources \S+ (api|report key)|operators|sign-on|merchants \S+ api-keys)( |$)` (list "api")
      `^config (sources \S+ forward|merchants \S+ webhooks)( |$)` (list "forward")
      `^config database( |$)` (list "ledger" "api" "forward") -}}
  {{- $used := true -}}
  {{- range $pattern, $roles := $users -}}
    {{- if regexMatch $pattern $.path }}{{ $used = has $.role $roles }}{{ end -}}
  {{- end -}}
  {{- if $used -}}
    {{- range regexFindAll `(^|[:="' ])/secrets/[a-z0-9.-]+/[\w.-]+` $text -1 -}}
      {{- printf "%s " (regexReplaceAll `^.?/secrets/` . "") -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end -}}
