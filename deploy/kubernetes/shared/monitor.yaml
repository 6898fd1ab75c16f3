# One monitor for an agent with any number of pods. They post to http://shadoweval:8470, or write to Kafka.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shadoweval
spec:
  # One process owns the database, so the old pod must end before the new one starts.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: shadoweval }
  template:
    metadata:
      labels: { app.kubernetes.io/name: shadoweval }
    spec:
      automountServiceAccountToken: false
      # By default, every start would make the database readable by the group.
      securityContext: { fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: shadoweval
          image: shadoweval
          ports:
            - { name: shadoweval, containerPort: 8470 }
          envFrom:
            - secretRef: { name: shadoweval }
          volumeMounts:
            - { name: shadoweval-data, mountPath: /data }
            - { name: shadoweval-config, mountPath: /data/shadoweval.yaml, subPath: shadoweval.yaml, readOnly: true }
            - { name: shadoweval-tmp, mountPath: /tmp }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { cpu: "2", memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 1000
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          # Up to ten minutes, for a migration of a large database.
          startupProbe: { httpGet: { path: /healthz, port: shadoweval }, periodSeconds: 5, failureThreshold: 120 }
          livenessProbe: { httpGet: { path: /healthz, port: shadoweval }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: shadoweval }, timeoutSeconds: 10 }
      volumes:
        - { name: shadoweval-data, persistentVolumeClaim: { claimName: shadoweval } }
        - { name: shadoweval-config, configMap: { name: shadoweval } }
        - { name: shadoweval-tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: shadoweval
spec:
  selector: { app.kubernetes.io/name: shadoweval }
  # /readyz fails while Kafka is away. There is no other pod to turn to, and HTTP and the console still work.
  publishNotReadyAddresses: true
  ports:
    - { name: http, port: 8470, targetPort: shadoweval }
