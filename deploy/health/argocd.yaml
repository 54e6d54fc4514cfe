# Merge this into Argo CD's ConfigMap argocd-cm. Only the key resource.customizations takes wildcards.
data:
  resource.customizations: |
    "*.windlass.dev/*":
      health.lua: |
        if obj.metadata.deletionTimestamp ~= nil then
          return {status = "Progressing", message = "being deleted"}
        end
        -- Every kind that Windlass reports on has a status from the start.
        if obj.status == nil then
          return {status = "Healthy"}
        end
        local statuses = {Provisioned = "Healthy", ApprovalPending = "Suspended", Paused = "Suspended", AccessDenied = "Degraded", ValidationFailed = "Degraded"}
        for _, condition in ipairs(obj.status.conditions or {}) do
          if condition.type == "Ready" and obj.status.observedGeneration == obj.metadata.generation then
            return {status = statuses[condition.reason] or "Progressing", message = condition.message}
          end
        end
        return {status = "Progressing", message = "waiting for Windlass"}
