# Whoever reaches a Playwright server can run programs on it, and its browser runs pages that nobody has vetted.
# Policies add up: what none of these allows is refused, if the cluster's network plugin enforces them.

# The bridge and the browsers may look up names and reach the public web.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tabbridge-outward
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tabbridge
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    # No IPv6: there a cluster's own addresses are often public ones, which only its operator knows.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              # Add any public address of your pods, Services, nodes or API server.
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 240.0.0.0/4
              # A node's metadata service, and Azure's host agent.
              - 169.254.0.0/16
              - 168.63.129.16/32
      ports:
        - { protocol: TCP, port: 80 }
        - { protocol: TCP, port: 443 }
---
# Only the bridge reaches a browser's server.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tabbridge-browsers
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tabbridge
      app.kubernetes.io/component: browsers
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tabbridge
              app.kubernetes.io/component: bridge
      ports:
        - { protocol: TCP, port: 3000 }
---
# Only namespaces with this label reach the bridge: those of the ingress controller, of agents and of Prometheus.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tabbridge
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tabbridge
      app.kubernetes.io/component: bridge
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              tabbridge-client: "true"
      ports:
        - { protocol: TCP, port: 8931 }
        - { protocol: TCP, port: 8932 }
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tabbridge
              app.kubernetes.io/component: browsers
      ports:
        - { protocol: TCP, port: 3000 }
