# An agent with one pod, and its monitor beside it (Kubernetes 1.29 or later). For more pods, see ../shared.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: my-agent
spec:
  # One process owns the database, so the old pod must end before the new one starts.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: my-agent }
  template:
    metadata:
      labels: { app.kubernetes.io/name: my-agent }
    spec:
      # By default, every start would make the database readable by the group.
      securityContext: { fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: agent
          image: registry.example.com/my-agent:1.0.0
          env:
            - { name: SHADOWEVAL_URL, value: "http://127.0.0.1:8470" }
            - name: SHADOWEVAL_TOKEN
              valueFrom: { secretKeyRef: { name: shadoweval, key: INGEST_TOKEN } }
      initContainers:
        - name: shadoweval
          # This makes it a sidecar, which is stopped after the agent and so takes its last records.
          restartPolicy: Always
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
          # No startup or readiness probe: either would keep the agent from serving while the monitor is not ready.
          livenessProbe:
            httpGet: { path: /healthz, port: 8470 }
            initialDelaySeconds: 600
            timeoutSeconds: 10
            failureThreshold: 6
      volumes:
        - { name: shadoweval-data, persistentVolumeClaim: { claimName: shadoweval } }
        - { name: shadoweval-config, configMap: { name: shadoweval } }
        - { name: shadoweval-tmp, emptyDir: {} }
