apiVersion: v1
kind: Service
metadata:
  name: tabbridge
spec:
  selector:
    app.kubernetes.io/name: tabbridge
    app.kubernetes.io/component: bridge
  ports:
    - name: mcp
      port: 8931
      targetPort: mcp
    - name: console
      port: 8932
      targetPort: console
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tabbridge
spec:
  # A principal's tabs, sessions and sign-in live in one process. Add browsers, not replicas.
  replicas: 1
  serviceName: tabbridge
  # By default a pod that never became ready, as with a wrong image, would not be replaced by the correction.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: tabbridge
      app.kubernetes.io/component: bridge
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tabbridge
        app.kubernetes.io/component: bridge
    spec:
      automountServiceAccountToken: false
      # The Service would give the pod TABBRIDGE_PORT=tcp://…, which the bridge reads as a setting.
      enableServiceLinks: false
      # drain_timeout, then time to save the sign-ins.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: bridge
          image: tabbridge
          args: [serve, --config, /etc/tabbridge/config/tabbridge.toml]
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: BROWSER_PATH
              valueFrom:
                secretKeyRef:
                  name: tabbridge-browsers
                  key: path
            # The final dot keeps the search domains out: with no pod ready, one of them could answer instead.
            - name: TABBRIDGE_BROWSER_ENDPOINTS
              value: dns+ws://tabbridge-browsers.$(NAMESPACE).svc.cluster.local.:3000/$(BROWSER_PATH)
          ports:
            - name: mcp
              containerPort: 8931
            - name: console
              containerPort: 8932
          startupProbe:
            httpGet:
              path: /healthz
              port: mcp
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /healthz
              port: mcp
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet:
              path: /readyz
              port: mcp
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          # Whole folders: a file mounted by subPath never changes.
          volumeMounts:
            - name: data
              mountPath: /data
            - name: config
              mountPath: /etc/tabbridge/config
              readOnly: true
            - name: secrets
              mountPath: /etc/tabbridge/secrets
              readOnly: true
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: config
          configMap:
            name: tabbridge
        - name: secrets
          secret:
            secretName: tabbridge
            defaultMode: 288 # 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
