defaults: [hasbro, _self_]
description: The common house rule. A ship is named only when it sinks
feedback: sunk
