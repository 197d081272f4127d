package command

import "github.com/kermes/kermes/keyspace/internal/pubsub"

func init() {
	register("pubsub", []Command{
		{Name: "psubscribe", Arity: -2, Flags: DenyOOM | PubSub | NoScript | Loading | Stale | WhileSubscribed, Native: "DB.SubscribePatterns", run: subscribe(pubsub.Pattern)},
		{Name: "publish", Arity: 3, Flags: PubSub | Loading | Stale | Fast | MayReplicate, Native: "DB.Publish", run: publish(pubsub.Channel)},
		{Name: "pubsub", Arity: -2},
		{Name: "pubsub|channels", Arity: -2, Flags: PubSub | Loading | Stale, run: pubsubChannels(pubsub.Channel)},
		{Name: "pubsub|help", Arity: 2, Flags: Loading | Stale, run: pubsubHelp},
		{Name: "pubsub|numpat", Arity: 2, Flags: PubSub | Loading | Stale, run: pubsubNumPat},
		{Name: "pubsub|numsub", Arity: -2, Flags: PubSub | Loading | Stale, run: pubsubNumSub(pubsub.Channel)},
		{Name: "pubsub|shardchannels", Arity: -2, Flags: PubSub | Loading | Stale, run: pubsubChannels(pubsub.Shard)},
		{Name: "pubsub|shardnumsub", Arity: -2, Flags: PubSub | Loading | Stale, run: pubsubNumSub(pubsub.Shard)},
		{Name: "punsubscribe", Arity: -1, Flags: PubSub | NoScript | Loading | Stale | WhileSubscribed, Native: "Subscription.Close", run: unsubscribe(pubsub.Pattern)},
		{Name: "spublish", Arity: 3, Flags: PubSub | Loading | Stale | Fast | MayReplicate, Keys: oneKey, run: publish(pubsub.Shard)},
		{Name: "ssubscribe", Arity: -2, Flags: DenyOOM | PubSub | NoScript | Loading | Stale | WhileSubscribed, Keys: allKeys, run: subscribe(pubsub.Shard)},
		{Name: "subscribe", Arity: -2, Flags: DenyOOM | PubSub | NoScript | Loading | Stale | WhileSubscribed, Native: "DB.Subscribe", run: subscribe(pubsub.Channel)},
		{Name: "sunsubscribe", Arity: -1, Flags: PubSub | NoScript | Loading | Stale | WhileSubscribed, Keys: allKeys, run: unsubscribe(pubsub.Shard)},
		{Name: "unsubscribe", Arity: -1, Flags: PubSub | NoScript | Loading | Stale | WhileSubscribed, Native: "Subscription.Close", run: unsubscribe(pubsub.Channel)},
	})
}
