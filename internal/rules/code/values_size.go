package code

import (
	"fmt"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

// usersNeedingHA is the count from which high availability is required.
const usersNeedingHA = 3000

// pod is what one replica requests, in millicores and megabytes. Its memory limit is half as much again.
type pod struct{ cpu, memory int }

func (p pod) resources() Values {
	return Values{
		"requests": Values{"cpu": fmt.Sprint(p.cpu, "m"), "memory": fmt.Sprint(p.memory, "M")},
		"limits":   Values{"memory": fmt.Sprint(p.memory*3/2, "M")},
	}
}

// replicas is an autoscaler's range.
type replicas struct{ least, most int }

type size struct {
	web, gitaly, search        pod
	pumaWorkers                int
	webs, sidekiqs, sshServers replicas
}

var sizes = map[int32]size{
	10:   {pod{300, 2500}, pod{100, 500}, pod{100, 1500}, 2, replicas{1, 1}, replicas{1, 1}, replicas{1, 1}},
	100:  {pod{2000, 4000}, pod{1500, 2000}, pod{500, 2000}, 2, replicas{1, 2}, replicas{1, 2}, replicas{1, 2}},
	300:  {pod{3000, 6000}, pod{1500, 2000}, pod{1000, 4000}, 3, replicas{1, 2}, replicas{1, 2}, replicas{1, 2}},
	500:  {pod{3000, 6000}, pod{1500, 2000}, pod{1000, 4000}, 3, replicas{2, 3}, replicas{1, 3}, replicas{2, 3}},
	1000: {pod{4000, 11000}, pod{2000, 4000}, pod{2000, 8000}, 6, replicas{2, 3}, replicas{1, 3}, replicas{2, 3}},
	3000: {pod{4000, 8000}, pod{6000, 16000}, pod{4000, 16000}, 6, replicas{3, 4}, replicas{6, 8}, replicas{4, 8}},
	5000: {pod{4000, 5000}, pod{6000, 16000}, pod{4000, 16000}, 8, replicas{7, 9}, replicas{6, 8}, replicas{6, 10}},
}

func highlyAvailable(spec *codev1.CodeInstanceSpec) bool {
	return or(spec.Scaling.HighAvailability, spec.Scaling.TargetUserCount >= usersNeedingHA)
}

// fewestReplicas is how many of a stateless component must run.
func (g gitlab) fewestReplicas() int {
	if highlyAvailable(g.spec) {
		return 2
	}
	return 1
}

func (g gitlab) size() {
	const pumaThreads = 8
	s, fewest := sizes[g.spec.Scaling.TargetUserCount], g.fewestReplicas()
	for name, count := range map[string]replicas{"webservice": s.webs, "sidekiq": s.sidekiqs, "gitlab-shell": s.sshServers} {
		component := g.at("gitlab." + name)
		component.set("minReplicas", max(count.least, fewest))
		component.set("maxReplicas", max(count.most, fewest))
		component.set("maxUnavailable", max(1, count.least/3))
	}
	web := g.at("gitlab.webservice")
	web.set("resources", s.web.resources())
	web.set("workerProcesses", s.pumaWorkers)
	web.set("puma.threads", Values{"min": pumaThreads, "max": pumaThreads})
	web.set("hpa.cpu.targetAverageValue", fmt.Sprint(s.web.cpu*4/5, "m"))
	g.set("gitlab.gitaly.resources", s.gitaly.resources())
	g.set("gitlab.sidekiq.resources", Values{"requests": Values{"cpu": "1", "memory": "1500M"}, "limits": Values{"memory": "3G"}})
	g.set("gitlab.gitlab-shell.resources.requests", Values{"cpu": "10m", "memory": "24M"})
	if g.spec.Storages.Postgres.External.PraefectDatabase != "" {
		g.set("gitlab.praefect", Values{"replicas": fewest, "resources": Values{"requests": Values{"cpu": "100m", "memory": "128M"}}})
		// Gitaly's nodes vote on each write, so there are one or three.
		g.set("global.praefect.virtualStorages", []Values{{"name": "default", "gitalyReplicas": 2*fewest - 1, "maxUnavailable": 1}})
	}
}
