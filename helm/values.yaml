# An install needs image.repository, publicUrl, oidc.issuer, and team.members or team.owner. See values-example.yaml.

image:
  # No image is published: build and push src/main/docker/Dockerfile.jvm.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of secrets.
  pullSecrets: []

# Where clients reach the server, with no path: https://memory.example.com.
publicUrl: ""

oidc:
  # Exactly as tokens spell it.
  issuer: ""
  # Where the server reaches the provider, if not at the issuer.
  url: ""
  # publicUrl and /mcp if empty.
  audience: ""
  # "groups" if empty.
  groupsClaim: ""
  # The client that signs people in to the web pages, whose redirect address is publicUrl and /sign-in. None if empty.
  clientId: ""
  # Unless that client is public: the name of a secret with the key "client-secret".
  existingSecret: ""

# A name is a group, or "user:" and a subject.
team:
  members: []
  admins: []
  # Each maps a project to names, as in {payroll: [hr, finance]}. Nobody writes "global" unless writers names it.
  readers: {}
  writers: {}
  # In place of all the above: the subject of the one person whose memory this is.
  owner: ""

# More than one needs git.remote, and has no volume.
replicas: 1

# The volume of a single replica. It outlives the release.
persistence:
  # A team with git.remote can do without.
  enabled: true
  size: 10Gi
  # The cluster's default if empty.
  storageClass: ""
  existingClaim: ""

git:
  # https://host/team/memory.git or git@host:team/memory.git. Whoever can read it reads every note.
  remote: ""
  # Over HTTPS: a user, and a token or the name of a secret with the key "token".
  user: ""
  token: ""
  tokenSecret: ""
  # Over SSH: the name of a secret with the keys "ssh-privatekey" and "known_hosts".
  sshSecret: ""

database:
  # An outside PostgreSQL with pgvector, in place of the chart's own: jdbc:postgresql://host:5432/lorekeep.
  url: ""
  user: lorekeep
  # A password, or the name of a secret that has it. With neither, the chart makes one for its own PostgreSQL.
  password: ""
  existingSecret: ""
  existingSecretKey: password

# The chart's own PostgreSQL, unless database.url is set. All that it holds can be made again from the notes.
postgresql:
  # With team.owner, the server needs no database.
  enabled: true
  image: pgvector/pgvector:0.8.1-pg18
  size: 10Gi
  storageClass: ""
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  podSecurityContext:
    runAsUser: 999
    runAsGroup: 999
    fsGroup: 999

# For the host of publicUrl.
ingress:
  enabled: false
  className: ""
  annotations: {}
  # The secret with the host's certificate. Leave it empty if TLS ends before the ingress.
  tlsSecret: ""

# Seconds that a stopping server goes on serving, while the ingress learns of it. It then has 30 more to finish.
shutdownDelay: 5

# Seconds that a start may take before it counts as failed. A replica with no volume clones and indexes every note.
startupTimeout: 900

# The heap is half of the memory limit.
resources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {memory: 2Gi}

# Any other key of config.properties, as in {team.rate: 600}. Give secrets through extraEnv.
settings: {}

# These go into the server's pod as they are.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
topologySpreadConstraints: []
podSecurityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001

# And these into PostgreSQL's too.
nodeSelector: {}
tolerations: []
