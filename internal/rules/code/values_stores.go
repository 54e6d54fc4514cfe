package code

import (
	"cmp"
	"fmt"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

func (g gitlab) postgres() {
	postgres := g.spec.Storages.Postgres.External
	g.set("global.psql", Values{
		"host": postgres.Host, "port": postgres.Port, "database": postgres.Database, "username": postgres.Username, "password": g.secret(postgresKey),
	})
	praefectMode := cmp.Or(postgres.SSLMode, "prefer")
	if postgres.ClientCert != "" {
		// The chart gives Praefect no certificates.
		praefectMode = "require"
		g.set("global.psql.ssl", Values{
			"secret": ConnectionsSecret(g.instance.Name), "serverCA": serverCAKey, "clientCertificate": clientCertKey, "clientKey": clientKeyKey,
		})
	} else {
		// The chart has no value for this, but libpq reads the variable.
		g.setGiven("global.extraEnv.PGSSLMODE", postgres.SSLMode)
	}
	if postgres.PraefectDatabase == "" {
		return
	}
	passwordKey := praefectKey
	if postgres.PraefectPassword == "" {
		passwordKey = postgresKey
	}
	g.set("global.praefect", Values{"enabled": true, "dbSecret": g.secret(passwordKey), "psql": Values{
		"host": postgres.Host, "port": postgres.Port, "dbName": postgres.PraefectDatabase,
		"user": cmp.Or(postgres.PraefectUsername, postgres.Username), "sslMode": praefectMode,
	}})
}

func (g gitlab) redis() {
	redis, values := g.spec.Storages.Redis.External, g.at("global.redis")
	// With sentinels, the chart takes the master's name for the host.
	values.set("host", cmp.Or(string(redis.MasterName), string(redis.Host)))
	values.set("port", cmp.Or(redis.Port, redisPort))
	values.setGiven("sentinels", redis.Sentinels)
	if redis.Auth.Enabled {
		values.set("auth", g.secret(redisKey))
	}
	values.set("auth.enabled", redis.Auth.Enabled)
}

func (g gitlab) objects() {
	s3, config := g.spec.Storages.S3, g.at("global.appConfig")
	config.set("object_store", Values{"enabled": true, "connection": g.secret(objectsKey)})
	config.setGiven("object_store.storage_options.server_side_encryption", s3.External.StorageOptions.ServerSideEncryption)
	config.setGiven("object_store.storage_options.server_side_encryption_kms_key_id", s3.External.StorageOptions.ServerSideEncryptionKmsKeyID)
	for sort, bucket := range map[string]codev1.Bucket{
		"artifacts":       cmp.Or(s3.BucketNames.Artifacts, "d8-code-artifacts"),
		"ciSecureFiles":   cmp.Or(s3.BucketNames.CISecureFiles, "d8-code-ci-secure-files"),
		"dependencyProxy": cmp.Or(s3.BucketNames.DependencyProxy, "d8-code-dependency-proxy"),
		"externalDiffs":   cmp.Or(s3.BucketNames.ExternalDiffs, "d8-code-mr-diffs"),
		"lfs":             cmp.Or(s3.BucketNames.LFS, "d8-code-git-lfs"),
		"packages":        cmp.Or(s3.BucketNames.Packages, "d8-code-packages"),
		"terraformState":  cmp.Or(s3.BucketNames.TerraformState, "d8-code-terraform-state"),
		"uploads":         cmp.Or(s3.BucketNames.Uploads, "d8-code-uploads"),
	} {
		config.set(sort, Values{"enabled": true, "bucket": bucket})
	}
}

func gibibytes(count int32) string { return fmt.Sprint(count, "Gi") }

func (g gitlab) gitData() {
	data := g.spec.GitData
	g.set("gitlab.gitaly.persistence", Values{"storageClass": data.StorageClass, "size": gibibytes(data.StoragePerReplicaGb), "labels": ownerLabel(g.instance)})
}

func (g gitlab) backup() {
	backup, toolbox := g.spec.Backup, g.at("gitlab.toolbox")
	g.set("global.appConfig.backups", Values{
		"bucket": cmp.Or(backup.S3.BucketName, "d8-code-backups"), "tmpBucket": cmp.Or(backup.S3.TmpBucketName, "d8-code-tmp"),
	})
	toolbox.set("backups.objectStorage.config", g.secret(backupsKey))
	toolbox.set("common.labels", ownerLabel(g.instance))
	toolbox.setGiven("persistence", g.Volume.values())
	if !backup.Enabled || backup.RestoreFromBackupMode {
		return
	}
	// A run that is still going is not cut short by the next.
	toolbox.set("backups.cron", Values{"enabled": true, "schedule": backup.CronSchedule, "concurrencyPolicy": "Forbid", "successfulJobsHistoryLimit": 1})
	// Each run gets a claim of its own, which goes with its pod, so it needs no Approval to follow the spec.
	if scratch := WantedVolume(g.spec).values(); scratch != nil {
		scratch["useGenericEphemeralVolume"] = true
		toolbox.set("backups.cron.persistence", scratch)
	} else if backup.BackupStorageGb > 0 {
		toolbox.set("backups.cron.resources.requests.ephemeral-storage", gibibytes(2*backup.BackupStorageGb))
	}
}
