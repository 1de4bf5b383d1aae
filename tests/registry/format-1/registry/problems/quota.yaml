type: urn:acme:quota
status: 429
other_statuses: [403]
title: {en: Quota used up, ja: クォータを使い切りました}
description: {en: The *quota* is used up., ja: クォータを使い切りました。}
causes: {en: [Many requests.], ja: [リクエストが多すぎます。]}
resolution: {en: [Wait.], ja: [お待ちください。]}
detail: {en: No quota is left., ja: クォータが残っていません。}
retry: after-change
members: {limit: required, request_id: {required: false}}
headers: [Retry-After]
examples: [{limit: 10}]
related: [async/failed]
tags: [billing]
