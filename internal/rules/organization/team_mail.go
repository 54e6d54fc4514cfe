package organization

import (
	"slices"
	"strconv"
	"strings"

	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notice"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// MailChannelName returns the name of the channel that Windlass keeps for a team.
func MailChannelName(team *organizationv1.Team) string { return names.Join(team.Name, "mail") }

// MailChannel reaches a team's address, members and approvers. What the team has told the stored one to ignore stays.
func MailChannel(team *organizationv1.Team, stored *notificationv1.NotificationChannel) *notificationv1.NotificationChannel {
	people, recipients := team.Spec.Members, []string{team.Spec.Email}
	if team.Spec.Approvers != nil {
		people = slices.Concat(people, team.Spec.Approvers.Members)
	}
	for _, person := range people {
		if !slices.ContainsFunc(recipients, func(listed string) bool { return strings.EqualFold(listed, person.Email) }) {
			recipients = append(recipients, person.Email)
		}
	}
	channel := &notificationv1.NotificationChannel{
		ObjectMeta: object.RefTo("Team", team).Derive(Namespace(team), MailChannelName(team)),
		Spec:       notificationv1.NotificationChannelSpec{Email: &notificationv1.Email{Recipients: recipients}},
	}
	if stored != nil {
		channel.Spec.Ignore = stored.Spec.Ignore
	}
	return channel
}

// MembersDigest identifies who is in a team.
func MembersDigest(team *organizationv1.Team) string {
	var addresses []string
	for _, member := range team.Spec.Members {
		addresses = append(addresses, strings.ToLower(member.Email))
	}
	slices.Sort(addresses)
	return names.Digest(addresses...)
}

// News returns what a team has not been told about itself.
func News(team *organizationv1.Team) []*notificationv1.Notification {
	purpose, occasion := notice.MembersChanged, strconv.FormatInt(team.Generation, 10)+MembersDigest(team)
	switch team.Status.MembersDigest {
	case MembersDigest(team):
		return nil
	case "":
		purpose, occasion = notice.Onboarded, ""
	}
	return []*notificationv1.Notification{notice.New(object.RefTo("Team", team), Namespace(team), purpose, occasion, struct {
		Environment string                  `json:"environment"`
		Group       string                  `json:"group"`
		Team        string                  `json:"team"`
		Members     []organizationv1.Member `json:"members"`
	}{team.Namespace, team.Spec.Group, team.Spec.Name, team.Spec.Members})}
}
