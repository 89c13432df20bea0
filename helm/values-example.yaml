# One replica with a volume and its own PostgreSQL. Put in your own registry, hosts and groups, then:
#   helm install lorekeep ./helm -n lorekeep --create-namespace -f helm/values-example.yaml
image:
  repository: registry.example.com/lorekeep

publicUrl: https://memory.example.com

oidc:
  issuer: https://login.example.com/realms/lorekeep
  clientId: lorekeep-pages

team:
  members: [staff]
  admins: [it]
  writers:
    global: [leads]

ingress:
  enabled: true
  tlsSecret: lorekeep-tls
