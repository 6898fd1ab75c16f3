apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shadoweval
spec:
  # SQLite needs a local or block volume. If the default class is NFS or the like, set storageClassName.
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi # twice the default retention.max_size, which leaves room for the WAL and a backup
