# Stands in for the module that runs Kubespray. Like that one it has no triggers, and its first script leaves
# a file for its second. The test adds the variables, and local.lab.

resource "terraform_data" "download" {
  provisioner "local-exec" {
    command = "touch installer"
  }
}

resource "terraform_data" "install" {
  depends_on = [terraform_data.download]

  provisioner "local-exec" {
    command = <<-EOT
      set -e
      rm installer
      exec 9>${local.lab}/installing
      flock -n 9 || echo overlapped >>${local.lab}/journal
      echo started >>${local.lab}/journal
      echo "signing in with $TF_VAR_application_credential_secret"
      while [ -e ${local.lab}/hold ]; do sleep 0.2; done
      [ ! -e ${local.lab}/fail ]
      cp ${local.lab}/admin.yaml kubeconfig.yaml
      echo installed >>${local.lab}/journal
    EOT
  }
}
