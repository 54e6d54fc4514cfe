{{define "values"}}{{$cloud := .OpenStack}}
cluster: {name: {{.Config.Cluster.ClusterName}}}
cloudConfig:
  global:
    auth-url: {{$cloud.AuthURL}}
    region: {{$cloud.Region}}
    tls-insecure: {{$cloud.Insecure}}
    application-credential-id: {{$cloud.ApplicationCredentialID}}
    application-credential-secret: {{$cloud.ApplicationCredentialSecret}}
  loadBalancer:
    enabled: {{ne .Config.Infrastructure.Networking.LoadBalancerProvider "metallb"}}
    lb-provider: {{.OctaviaProvider}}
    lb-method: {{if eq .OctaviaProvider "ovn"}}SOURCE_IP_PORT{{end}}
    floating-network-id: {{or $cloud.FloatingNetworkID $cloud.RouterExternalNetworkID}}
    subnet-id: {{$cloud.SubnetID}}
{{end}}
