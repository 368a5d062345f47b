# Headless, so that its name has the address of each pod that is ready and is not being stopped.
apiVersion: v1
kind: Service
metadata:
  name: tabbridge-browsers
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: tabbridge
    app.kubernetes.io/component: browsers
  ports:
    - name: playwright
      port: 3000
      targetPort: playwright
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tabbridge-browsers
spec:
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: tabbridge
      app.kubernetes.io/component: browsers
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tabbridge
        app.kubernetes.io/component: browsers
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The most that preStop waits: for DNS to catch up, then person_timeout and call_timeout.
      terminationGracePeriodSeconds: 720
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        # Chromium's sandbox needs user namespaces, which RuntimeDefault forbids. docs/kubernetes.md has the choices.
        seccompProfile:
          type: Unconfined
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tabbridge
              app.kubernetes.io/component: browsers
      containers:
        - name: playwright
          image: tabbridge
          # The server's one line of output has the secret path in it.
          command:
            - tini
            - --
            - sh
            - -c
            - >-
              exec playwright run-server --unsafe --host "$POD_IP" --port 3000 --path "/${BROWSER_PATH:?}"
              --allowed-hosts "tabbridge-browsers.$NAMESPACE.svc.cluster.local.:3000,kubelet.invalid" >/dev/null
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: BROWSER_PATH
              valueFrom:
                secretKeyRef:
                  name: tabbridge-browsers
                  key: path
          ports:
            - name: playwright
              containerPort: 3000
          lifecycle:
            # The bridge hangs up once it has moved its contexts, each when its calls have ended.
            preStop:
              exec:
                command:
                  - /opt/tabbridge/bin/python
                  - -c
                  - |
                    import os, time, psutil
                    server = (os.environ["POD_IP"], 3000)
                    while any(c.laddr == server and c.status == "ESTABLISHED" for c in psutil.net_connections("tcp")):
                        time.sleep(1)
          # Patient, since the bridge moves every context off a pod that is not ready.
          readinessProbe:
            httpGet:
              port: playwright
              httpHeaders:
                - name: Host
                  value: kubelet.invalid
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 6
          livenessProbe:
            httpGet:
              port: playwright
              httpHeaders:
                - name: Host
                  value: kubelet.invalid
            timeoutSeconds: 5
            failureThreshold: 9
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
            limits:
              memory: 4Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        # Playwright has Chromium keep its shared memory here, so the 64 MB of /dev/shm are no limit.
        - name: tmp
          emptyDir:
            medium: Memory
            sizeLimit: 2Gi
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tabbridge-browsers
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: tabbridge-browsers
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
    - type: Resource
      resource:
        name: memory
        target:
          type: Utilization
          averageUtilization: 75
  behavior:
    # Slowly, since the tabs of a pod that goes are loaded again elsewhere.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - type: Pods
          value: 1
          periodSeconds: 300
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tabbridge-browsers
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tabbridge
      app.kubernetes.io/component: browsers
