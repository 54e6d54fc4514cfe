# Stands in for the module that makes machines. The test adds the variables, and local.lab.

resource "terraform_data" "worker" {
  count            = var.size_worker.count
  input            = "${local.lab}/journal"
  triggers_replace = var.size_worker.flavor

  provisioner "local-exec" {
    command = "echo made >>${self.input}"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "echo destroyed >>${self.input}"
  }
}

output "master_nodes" { value = [] }
output "worker_nodes" { value = terraform_data.worker[*].id }
output "windows_nodes" { value = [] }
output "additional_worker_pools_nodes" { value = {} }
output "additional_worker_pools_windows_nodes" { value = {} }
output "bastion_floating_ip" { value = "" }
output "k8s_api_ip" { value = "127.0.0.1" }
output "k8s_internal_ip" { value = "127.0.0.1" }
