# Made from the chart by k8s/render. docs/operating.md says what to change in your copy.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lorekeep
  labels:
    app.kubernetes.io/name: lorekeep
    app.kubernetes.io/instance: "lorekeep"
    app.kubernetes.io/component: server
spec:
  replicas: 1
  strategy:
    # The old server must let go of the volume first.
    type: Recreate
  progressDeadlineSeconds: 1200
  selector:
    matchLabels:
      app.kubernetes.io/name: lorekeep
      app.kubernetes.io/instance: "lorekeep"
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: lorekeep
        app.kubernetes.io/instance: "lorekeep"
        app.kubernetes.io/component: server
    spec:
      automountServiceAccountToken: false
      # A service named lorekeep would set LOREKEEP_* variables of its own.
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 35
      containers:
        - name: lorekeep
          image: "registry.example.com/lorekeep:0.1.0"
          imagePullPolicy: IfNotPresent
          args: [serve, --team]
          env:
            - name: LOREKEEP_DATABASE_URL
              value: "jdbc:postgresql://lorekeep-postgresql:5432/lorekeep"
            - name: LOREKEEP_DATABASE_USER
              value: "lorekeep"
            - name: LOREKEEP_HOME
              value: "/data"
            - name: LOREKEEP_HTTP_HOST
              value: "0.0.0.0"
            - name: LOREKEEP_HTTP_PORT
              value: "8080"
            - name: LOREKEEP_MANAGEMENT_PORT
              value: "9000"
            - name: LOREKEEP_OIDC_CLIENT_ID
              value: "lorekeep-pages"
            - name: LOREKEEP_OIDC_ISSUER
              value: "https://login.example.com/realms/lorekeep"
            - name: LOREKEEP_PUBLIC_URL
              value: "https://memory.example.com"
            - name: LOREKEEP_SHUTDOWN_DELAY
              value: "5"
            - name: LOREKEEP_TEAM_ADMINS
              value: "it"
            - name: LOREKEEP_TEAM_MEMBERS
              value: "staff"
            - name: LOREKEEP_TEAM_WRITERS
              value: "global=leads"
            - name: LOREKEEP_DATABASE_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: "lorekeep-database"
                  key: "password"
          ports:
            - name: http
              containerPort: 8080
            - name: management
              containerPort: 9000
          startupProbe:
            httpGet:
              path: /health/live
              port: management
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 450
          livenessProbe:
            httpGet:
              path: /health/live
              port: management
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet:
              path: /health/ready
              port: management
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 500m
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: lorekeep-notes
        - name: tmp
          emptyDir: {}
