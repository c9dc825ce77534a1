# Every entry under registry/ is invented, and its host is an example one that Roster never contacts.
title: Example Institute
