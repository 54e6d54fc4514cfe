gitlab:
  webservice: {enabled: true}
  migrations: {enabled: true}
  toolbox:
    persistence: {enabled: false}
    backups:
      cron: {enabled: false}
