defaults: [hasbro, _self_]
description: Hit or miss, and nothing more
feedback: silent
