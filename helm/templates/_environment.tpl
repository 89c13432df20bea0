{{/* The server's variables. They are in the pod itself, so that a change restarts it and a rollback restores them. */}}
{{- define "lorekeep.environment" -}}
{{- $values := .Values }}
{{- $settings := dict
  "home" "/data"
  "http.host" "0.0.0.0"
  "http.port" 8080
  "management.port" 9000
  "shutdown.delay" $values.shutdownDelay
  "public.url" $values.publicUrl
  "oidc.issuer" $values.oidc.issuer
  "oidc.url" $values.oidc.url
  "oidc.audience" $values.oidc.audience
  "oidc.groups.claim" $values.oidc.groupsClaim
  "oidc.client.id" $values.oidc.clientId
  "team.owner" $values.team.owner
  "team.members" (join "," $values.team.members)
  "team.admins" (join "," $values.team.admins)
  "team.readers" (include "lorekeep.rules" $values.team.readers)
  "team.writers" (include "lorekeep.rules" $values.team.writers)
  "git.remote" $values.git.remote
  "git.user" $values.git.user
  "database.url" ""
  "database.user" ""
}}
{{- if include "lorekeep.hasDatabase" . }}
  {{- $own := printf "jdbc:postgresql://%s-postgresql:5432/lorekeep" (include "lorekeep.name" .) }}
  {{- $_ := set $settings "database.url" ($values.database.url | default $own) }}
  {{- $_ := set $settings "database.user" $values.database.user }}
{{- end }}
{{- range $key, $value := $values.settings }}
  {{- if or (hasKey $settings $key) (has $key (list "git.token" "database.password" "oidc.client.secret")) }}
    {{- fail (printf "The chart decides %s: take it out of settings, and see values.yaml" $key) }}
  {{- end }}
  {{- $_ := set $settings $key $value }}
{{- end }}
{{- range $key, $value := $settings }}
{{- /* Helm would print a large number as 1e+06. */}}
{{- with ternary $value (toJson $value) (kindIs "string" $value) | toString }}
{{- if ne . "null" }}
- name: LOREKEEP_{{ $key | upper | replace "." "_" }}
  value: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}
{{- if include "lorekeep.hasDatabase" . }}
- name: LOREKEEP_DATABASE_PASSWORD
  {{- include "lorekeep.databasePassword" . | nindent 2 }}
{{- end }}
{{- with $values.oidc.existingSecret }}
- name: LOREKEEP_OIDC_CLIENT_SECRET
  valueFrom:
    secretKeyRef:
      name: {{ quote . }}
      key: client-secret
{{- end }}
{{- if or $values.git.token $values.git.tokenSecret }}
- name: LOREKEEP_GIT_TOKEN
  valueFrom:
    secretKeyRef:
      name: {{ $values.git.tokenSecret | default (printf "%s-git" (include "lorekeep.name" .)) | quote }}
      key: token
{{- end }}
{{- if $values.git.sshSecret }}
- name: GIT_SSH_COMMAND
  value: >-
    ssh -i /etc/lorekeep/ssh/ssh-privatekey -o IdentitiesOnly=yes
    -o UserKnownHostsFile=/etc/lorekeep/ssh/known_hosts -o StrictHostKeyChecking=yes -o UpdateHostKeys=no
{{- end }}
{{- with $values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* {payroll: [hr, finance], global: [leads]} as global=leads;payroll=hr,finance. */}}
{{- define "lorekeep.rules" -}}
{{- $rules := list }}
{{- range $project, $names := . }}
  {{- $rules = append $rules (printf "%s=%s" $project (join "," $names)) }}
{{- end }}
{{- join ";" $rules }}
{{- end }}

{{- define "lorekeep.databasePassword" -}}
valueFrom:
  secretKeyRef:
    {{- with .Values.database.existingSecret }}
    name: {{ quote . }}
    key: {{ quote $.Values.database.existingSecretKey }}
    {{- else }}
    name: {{ include "lorekeep.name" . }}-database
    key: password
    {{- end }}
{{- end }}
